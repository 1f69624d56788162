package plot

import (
	"cmp"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/adrg/xdg"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// glyph is a character's outline and advance, in font units, with y pointing up.
type glyph struct {
	segments            []opentype.Segment
	advance, unitsPerEm float32
}

// installedFont has a font's character map. Its other tables are loaded on first use.
type installedFont struct {
	font.Description
	characterMap font.Cmap
	loadFont     func() (*font.Font, error)
}

// getInstalledFonts scans the font directories, the first time that a character needs it.
// go-text's fontscan would do so too, but its init function slows every command.
var getInstalledFonts = sync.OnceValue(func() []installedFont { return scanFonts(xdg.FontDirs) })

// scanFonts returns the readable fonts under directories, those most like the built-in
// font first. The order depends on the files alone, so plots are reproducible.
func scanFonts(directories []string) (fonts []installedFont) {
	for _, directory := range directories {
		// The callback skips what cannot be read, so the walk has no error.
		_ = fs.WalkDir(os.DirFS(directory), ".", func(path string, _ fs.DirEntry, _ error) error {
			if slices.Contains([]string{".ttf", ".ttc", ".otf", ".otc"}, getExtension(path)) {
				fonts = append(fonts, readFonts(filepath.Join(directory, path))...)
			}
			return nil
		})
	}
	slices.SortStableFunc(fonts, func(a, b installedFont) int { return cmp.Compare(a.computeRank(), b.computeRank()) })
	return fonts
}

// readFonts returns the valid fonts of a file, which may be a collection.
func readFonts(path string) (fonts []installedFont) {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	loaders, _ := opentype.NewLoaders(io.NewSectionReader(fontFile(path), 0, info.Size()))
	for _, loader := range loaders {
		// A table that cannot be read is empty, which ParseCmap rejects.
		data, _ := loader.RawTable(opentype.MustNewTag("cmap"))
		table, _, err := tables.ParseCmap(data)
		if err != nil {
			continue
		}
		if characterMap, _, err := font.ProcessCmap(table, tables.FPNone); err == nil {
			description, _ := font.Describe(loader, nil)
			load := sync.OnceValues(func() (*font.Font, error) { return font.NewFont(loader) })
			fonts = append(fonts, installedFont{description, characterMap, load})
		}
	}
	return fonts
}

// computeRank is 0 for a regular sans-serif font, and grows with each difference from one.
func (f installedFont) computeRank() float64 {
	rank := math.Abs(float64(f.Aspect.Weight-font.WeightNormal))/100 + math.Abs(float64(f.Aspect.Stretch-font.StretchNormal))
	if f.Aspect.Style != font.StyleNormal {
		rank += 10
	}
	if !strings.Contains(f.Family, "Sans") {
		rank++
	}
	return rank
}

// fontFile is a path that is opened for each read, so that thousands of installed fonts
// hold neither their contents nor a file descriptor.
type fontFile string

func (path fontFile) ReadAt(buffer []byte, offset int64) (int, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(buffer, offset)
}

// findInstalledGlyph returns r's glyph in the first installed font that has an outline for it.
func findInstalledGlyph(r rune) (glyph, bool) {
	for _, installed := range getInstalledFonts() {
		index, found := installed.characterMap.Lookup(r)
		// macOS's Last Resort font maps every character to a placeholder.
		if !found || index == 0 || strings.Contains(installed.Family, "LastResort") {
			continue
		}
		loaded, err := installed.loadFont()
		if err != nil {
			continue
		}
		// A colour font has no outline, or an empty one.
		face := font.NewFace(loaded)
		if outline, _ := face.GlyphDataOutline(index); len(outline.Segments) > 0 || unicode.IsSpace(r) {
			return glyph{outline.Segments, face.HorizontalAdvance(index), float32(face.Upem())}, true
		}
	}
	return glyph{}, false
}
