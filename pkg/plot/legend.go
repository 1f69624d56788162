package plot

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

type legendEntry struct {
	label      string
	drawSwatch func(draw.Canvas)
}

const swatchWidth, legendIndent, legendGutter = 22, 27, 14

// measureWidth returns the entry's width, including its swatch and the gutter after it.
func (e legendEntry) measureWidth() vg.Length {
	style := newTextStyle(9, textColor)
	return style.Width(truncateMiddle(style, e.label, textWidth-legendIndent)) + legendIndent + legendGutter
}

// layOutLegend puts all entries in one row if they fit. Otherwise it lays out each
// section separately, in columns if necessary.
func layOutLegend(sections [][]legendEntry) []block {
	entries, totalWidth := slices.Concat(sections...), vg.Length(0)
	for _, e := range entries {
		totalWidth += e.measureWidth()
	}
	if totalWidth <= textWidth+legendGutter {
		return []block{layOutLegendRow(entries, (textWidth+legendGutter-totalWidth)/2, 0)}
	}
	var rows []block
	if len(sections) > 1 {
		for _, section := range sections {
			rows = append(rows, layOutLegend([][]legendEntry{section})...)
		}
		return rows
	}
	const maxEntryCount = 48
	if omittedCount := len(entries) - maxEntryCount; omittedCount > 1 {
		entries = append(entries[:maxEntryCount:maxEntryCount], legendEntry{fmt.Sprintf("and %d more", omittedCount), func(draw.Canvas) {}})
	}
	columnWidth := vg.Length(1)
	for _, e := range entries {
		columnWidth = max(columnWidth, e.measureWidth())
	}
	for row := range slices.Chunk(entries, max(1, int((textWidth+legendGutter)/columnWidth))) {
		rows = append(rows, layOutLegendRow(row, 0, columnWidth))
	}
	return rows
}

// layOutLegendRow places entries from the x offset inset, each at least columnWidth wide.
func layOutLegendRow(row []legendEntry, inset, columnWidth vg.Length) block {
	labels, height := make([]block, len(row)), vg.Length(0)
	for i, e := range row {
		labels[i] = layOutParagraph(newTextStyle(9, textColor), e.label, textWidth-legendIndent, 3)
		height = max(height, labels[i].height+1)
	}
	return block{height, func(c draw.Canvas) {
		c.Min.X += inset
		for i, e := range row {
			labels[i].draw(draw.Crop(c, legendIndent, 0, 0, 0))
			swatch := c
			swatch.Max.X, swatch.Min.Y, swatch.Max.Y = c.Min.X+swatchWidth, c.Max.Y-10, c.Max.Y-2
			e.drawSwatch(swatch)
			c.Min.X += max(columnWidth, e.measureWidth())
		}
	}}
}
