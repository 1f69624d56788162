package plot

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"math"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas is a vg.Canvas for lines, cubic curves and text. It replaces gonum's
// vgpdf, which corrupts non-ASCII text and writes the current time into each file.
// In fpdf, the y axis points down.
type pdfCanvas struct {
	doc            *fpdf.Fpdf
	height         vg.Length
	isFontEmbedded map[string]bool
}

func newPDFCanvas(width, height vg.Length) *pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}})
	epoch := time.Unix(0, 0).UTC()
	doc.SetCreationDate(epoch)
	doc.SetModificationDate(epoch)
	doc.SetCatalogSort(true)
	doc.AddPage()
	doc.SetLineCapStyle("butt")
	doc.SetLineJoinStyle("round")
	return &pdfCanvas{doc, height, map[string]bool{}}
}

func (c *pdfCanvas) convertPoint(p vg.Point) (x, y float64) {
	return p.X.Points(), (c.height - p.Y).Points()
}

func (c *pdfCanvas) SetLineWidth(width vg.Length) { c.doc.SetLineWidth(width.Points()) }

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	lengths := make([]float64, len(pattern))
	for i, length := range pattern {
		lengths[i] = length.Points()
	}
	c.doc.SetDashPattern(lengths, offset.Points())
}

func (c *pdfCanvas) SetColor(value color.Color) {
	n := color.NRGBAModel.Convert(value).(color.NRGBA)
	r, g, b := int(n.R), int(n.G), int(n.B)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(n.A)/0xff, "Normal")
}

func (c *pdfCanvas) Push() { c.doc.TransformBegin() }
func (c *pdfCanvas) Pop()  { c.doc.TransformEnd() }

func (c *pdfCanvas) Rotate(radians float64) {
	c.doc.TransformRotate(radians*180/math.Pi, 0, c.height.Points())
}

func (c *pdfCanvas) Translate(offset vg.Point) {
	c.doc.TransformTranslate(offset.X.Points(), -offset.Y.Points())
}
func (c *pdfCanvas) Scale(x, y float64) { c.doc.TransformScale(100*x, 100*y, 0, c.height.Points()) }

func (c *pdfCanvas) Stroke(path vg.Path) { c.drawPath(path, "D") }
func (c *pdfCanvas) Fill(path vg.Path)   { c.drawPath(path, "F") }

func (c *pdfCanvas) drawPath(path vg.Path, operation string) {
	for _, component := range path {
		switch component.Type {
		case vg.MoveComp:
			c.doc.MoveTo(c.convertPoint(component.Pos))
		case vg.LineComp:
			c.doc.LineTo(c.convertPoint(component.Pos))
		case vg.CurveComp:
			x0, y0 := c.convertPoint(component.Control[0])
			x1, y1 := c.convertPoint(component.Control[1])
			x, y := c.convertPoint(component.Pos)
			c.doc.CurveBezierCubicTo(x0, y0, x1, y1, x, y)
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.SetError(errors.New("a PDF plot does not support an arc"))
		}
	}
	c.doc.DrawPath(operation)
}

func (c *pdfCanvas) FillString(face font.Face, origin vg.Point, line string) {
	name := face.Name()
	if !c.isFontEmbedded[name] {
		var file bytes.Buffer
		if _, err := face.Face.WriteSourceTo(nil, &file); err != nil {
			c.doc.SetError(err)
		}
		c.doc.AddUTF8FontFromBytes(name, "", file.Bytes())
		c.isFontEmbedded[name] = true
	}
	c.doc.SetFont(name, "", face.Font.Size.Points())
	x, y := c.convertPoint(origin)
	c.doc.Text(x, y, line)
}

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) {
	c.doc.SetError(errors.New("a PDF plot does not support an image"))
}
