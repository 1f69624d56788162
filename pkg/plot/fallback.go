package plot

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/text/unicode/bidi"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/approachsim/approachsim/internal/suggest"
)

func hasGlyph(face font.Face, r rune) bool {
	index, err := face.Face.GlyphIndex(nil, r)
	return err == nil && index != 0
}

// fallbackHandler lays out plain text with one em for each character that the built-in
// font lacks, so that a layout does not depend on the installed fonts.
type fallbackHandler struct{ text.Plain }

func (h fallbackHandler) Box(line string, style font.Font) (width, height, depth vg.Length) {
	const emDash = '—'
	face := h.Fonts.Lookup(style, style.Size)
	return h.Plain.Box(strings.Map(func(r rune) rune {
		if hasGlyph(face, r) {
			return r
		}
		return emDash
	}, line), style)
}

// Draw corrects the alignment, for which text.Plain uses its own width.
func (h fallbackHandler) Draw(c vg.Canvas, line string, style text.Style, origin vg.Point) {
	width, _, _ := h.Box(line, style.Font)
	plainWidth, _, _ := h.Plain.Box(line, style.Font)
	sin, cos := math.Sincos(style.Rotation)
	shift := vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(vg.Length(style.XAlign) * (width - plainWidth))
	h.Plain.Draw(c, line, style, origin.Add(shift))
}

// fallbackCanvas draws the characters that the built-in font lacks as outlines from
// installed fonts. It records its text for checkCharacters, since it cannot return an error.
type fallbackCanvas struct {
	vg.Canvas
	drawnText []string
}

func (c *fallbackCanvas) FillString(face font.Face, origin vg.Point, line string) {
	c.drawnText = append(c.drawnText, line)
	start := 0
	for i, r := range line {
		if hasGlyph(face, r) {
			continue
		}
		if start < i {
			c.Canvas.FillString(face, origin, line[start:i])
			origin.X += face.Width(line[start:i])
		}
		start = i + len(string(r))
		if g, found := findInstalledGlyph(r); found {
			// A glyph wider than the em that was laid out is scaled down to it.
			scale := face.Font.Size / vg.Length(max(g.advance, g.unitsPerEm))
			if len(g.segments) > 0 {
				c.Fill(g.buildPath(origin, scale))
			}
			origin.X += scale * vg.Length(g.advance)
		}
	}
	if start < len(line) {
		c.Canvas.FillString(face, origin, line[start:])
	}
}

// buildPath returns the outline at origin, in lines and cubic curves.
func (g glyph) buildPath(origin vg.Point, scale vg.Length) (path vg.Path) {
	for _, segment := range g.segments {
		var points [3]vg.Point
		for i, p := range segment.Args {
			points[i] = origin.Add(vg.Point{X: vg.Length(p.X), Y: vg.Length(p.Y)}.Scale(scale))
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.Move(points[0])
		case opentype.SegmentOpLineTo:
			path.Line(points[0])
		case opentype.SegmentOpQuadTo:
			// Degree elevation: each control point is 2/3 of the way from an end to the quadratic's.
			start, control := path[len(path)-1].Pos, points[0].Scale(2)
			path.CubeTo(start.Add(control).Scale(1.0/3), points[1].Add(control).Scale(1.0/3), points[1])
		case opentype.SegmentOpCubeTo:
			path.CubeTo(points[0], points[1], points[2])
		}
	}
	return path
}

// needsShaping reports whether r renders incorrectly glyph by glyph from left to right:
// it belongs to a right-to-left script, or is a mark that the built-in font cannot position.
func needsShaping(face font.Face, r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL || unicode.IsMark(r) && !hasGlyph(face, r)
}

// checkCharacters returns an error that names the characters of texts that a PNG or
// PDF cannot show.
func checkCharacters(texts ...string) error {
	face := font.DefaultCache.Lookup(newTextStyle(1, textColor).Font, 1)
	var unshaped, missing []rune
	characters := sanitizeText(strings.Join(texts, " "))
	slices.Sort(characters)
	for _, r := range slices.Compact(characters) {
		if needsShaping(face, r) {
			unshaped = append(unshaped, r)
		} else if !hasGlyph(face, r) {
			if _, found := findInstalledGlyph(r); !found {
				missing = append(missing, r)
			}
		}
	}
	switch {
	case unshaped != nil:
		return fmt.Errorf("--plot: a PNG or PDF cannot lay out right-to-left text or combining marks, as in %s; "+
			"plot to an .svg file, or change the text", formatCharacters(unshaped))
	case missing != nil:
		return fmt.Errorf("--plot: no installed font has an outline for %s; install one that does "+
			"(Noto Sans CJK, for Chinese, Japanese and Korean), plot to an .svg file, or change the text", formatCharacters(missing))
	}
	return nil
}

// formatCharacters lists the first few characters with their code points.
func formatCharacters(characters []rune) string {
	var names []string
	for _, r := range characters {
		names = append(names, fmt.Sprintf("%#U", r))
	}
	return suggest.JoinNames(names)
}
