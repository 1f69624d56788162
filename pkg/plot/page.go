package plot

import (
	"bytes"
	"image/png"
	"io"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	pageWidth = 6.5 * vg.Inch
	margin    = vg.Length(12)
	textWidth = pageWidth - 2*margin
	pngDPI    = 240
)

// page is a figure with its title above it, and its legend and notes below it, so that
// they overlap no data. Its height is the sum of theirs.
type page struct {
	caption
	body   block
	legend [][]legendEntry // in sections
}

// block is a horizontal section of a page. draw is nil for vertical space.
type block struct {
	height vg.Length
	draw   func(draw.Canvas)
}

func (p page) writeImage(w io.Writer, extension string) error {
	titleStyle := newTextStyle(12, textColor)
	titleStyle.Font.Weight = xfont.WeightBold
	blocks := []block{
		layOutParagraph(titleStyle, p.title, textWidth, 2), layOutParagraph(newTextStyle(9, grey), p.subtitle, textWidth, 2),
		{height: 8}, p.body, {height: 8},
	}
	blocks = append(blocks, layOutLegend(p.legend)...)
	blocks = append(blocks, block{height: 3}, layOutParagraph(newTextStyle(8, grey), strings.Join(p.notes, " "), textWidth, 12))
	height := 2 * margin
	for _, b := range blocks {
		height += b.height
	}
	drawPage := func(canvas vg.Canvas) {
		c := draw.NewCanvas(canvas, pageWidth, height)
		c.FillPolygon(white, listCorners(c.Rectangle))
		c = draw.Crop(c, margin, -margin, 0, -margin)
		for _, b := range blocks {
			if c.Min.Y = c.Max.Y - b.height; b.draw != nil {
				b.draw(c)
			}
			c.Max.Y = c.Min.Y
		}
	}
	drawWithFallback := func(canvas vg.Canvas) error {
		fallback := &fallbackCanvas{Canvas: canvas}
		drawPage(fallback)
		return checkCharacters(fallback.drawnText...)
	}
	switch extension {
	case ".png":
		canvas := vgimg.NewWith(vgimg.UseWH(pageWidth, height), vgimg.UseDPI(pngDPI))
		if err := drawWithFallback(canvas); err != nil {
			return err
		}
		return png.Encode(w, canvas.Image())
	case ".pdf":
		canvas := newPDFCanvas(pageWidth, height)
		if err := drawWithFallback(canvas); err != nil {
			return err
		}
		return canvas.doc.Output(w)
	}
	canvas := vgsvg.New(pageWidth, height)
	drawPage(canvas)
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// Few viewers have Liberation Sans. The fallback fonts have the same metrics.
	const family = `style="font-family:Liberation Sans`
	_, err := io.WriteString(w, strings.ReplaceAll(svg.String(), family, family+",Arial,Helvetica,sans-serif"))
	return err
}
