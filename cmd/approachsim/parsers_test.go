package main

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// parsedOutput is the visible text of an output, and its structure, which user text
// must not affect.
type parsedOutput struct{ text, structure string }

var readerOfFormat = map[string]func(string) (parsedOutput, error){
	"table": readTerminalText, "plot": readTerminalText, "stderr": readMessages, "markdown": readMarkdown,
	"csv": readCSV, "json": readJSON, "junit": readXML, "svg": readXML, "pdf": readPDF, "png": readPNG,
}

var controlCodePattern = regexp.MustCompile(`[\x00-\x09\x0b-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}\x{2028}\x{2029}]`)

func readMessages(output string) (parsedOutput, error) {
	if code := controlCodePattern.FindString(output); code != "" || !utf8.ValidString(output) {
		return parsedOutput{}, fmt.Errorf("the control code %q, or bytes that are not UTF-8", code)
	}
	return parsedOutput{text: strings.Join(strings.Fields(output), " ")}, nil
}

func readTerminalText(output string) (parsedOutput, error) {
	for line := range strings.Lines(output) {
		if runewidth.StringWidth(line) > 80 {
			return parsedOutput{}, fmt.Errorf("line exceeds 80 columns: %.200s", line)
		}
	}
	return readMessages(output)
}

var (
	escapeOrCodePattern = regexp.MustCompile("\\\\[[:punct:]]|`` .*? ``|`[^`\n]*`")
	// Rules and padding follow the width of the text, and an underscore within a word is inert.
	inertMarkdownPattern  = regexp.MustCompile(`(?m)^\|[-:|]+$|[a-z]_[a-z0-9]`)
	markdownSyntaxPattern = regexp.MustCompile("(?m)^ *([-+=]|\\d+[.)]) |[\\\\`*_\\[\\]<>|~&#$\n]")
)

func readMarkdown(output string) (parsedOutput, error) {
	r, err := readMessages(escapeOrCodePattern.ReplaceAllStringFunc(output, func(s string) string { return strings.TrimPrefix(s, `\`) }))
	markup := inertMarkdownPattern.ReplaceAllString(escapeOrCodePattern.ReplaceAllString(output, "x"), "")
	r.structure = strings.Join(markdownSyntaxPattern.FindAllString(markup, -1), "")
	return r, err
}

var formulaPattern = regexp.MustCompile(`(^|;)\s*[-=+@]`)

func readCSV(output string) (parsedOutput, error) {
	rows, err := csv.NewReader(strings.NewReader(output)).ReadAll()
	if _, controlError := readMessages(output); err != nil || controlError != nil {
		return parsedOutput{}, errors.Join(err, controlError)
	}
	r := parsedOutput{structure: fmt.Sprint(len(rows), rows[0])}
	for _, row := range rows {
		for _, cell := range row {
			if _, err := strconv.ParseFloat(cell, 64); err != nil && formulaPattern.MatchString(cell) {
				return r, fmt.Errorf("the formula %q", cell)
			}
			r.text += strings.ReplaceAll(cell, ";'", ";") + "\n"
		}
	}
	return r, nil
}

func readJSON(output string) (parsedOutput, error) {
	var r parsedOutput
	if _, err := readMessages(output); err != nil || !json.Valid([]byte(output)) {
		return r, errors.Join(errors.New("not JSON that is safe to print"), err)
	}
	var text strings.Builder
	for decoder := json.NewDecoder(strings.NewReader(output)); ; {
		switch token, _ := decoder.Token(); token := token.(type) {
		case string:
			text.WriteString(token + "\n")
		case json.Delim:
			r.structure += token.String()
		case nil:
			if decoder.InputOffset() >= int64(len(strings.TrimSpace(output))) {
				r.text = text.String()
				return r, nil
			}
		}
	}
}

// readXML returns the distinct element names as the structure, since longer text adds elements.
func readXML(output string) (parsedOutput, error) {
	var structure, text string
	for decoder := xml.NewDecoder(strings.NewReader(output)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			r, err := readMessages(strings.ReplaceAll(text, "\t", ""))
			return parsedOutput{r.text, structure}, err
		} else if err != nil {
			return parsedOutput{}, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if name := "<" + token.Name.Local + ">"; !strings.Contains(structure, name) {
				structure += name
			}
			for _, attribute := range token.Attr {
				if attribute.Name.Local != "d" {
					text += " " + attribute.Value + " "
				}
			}
		case xml.CharData:
			text += string(token)
		}
	}
}

var pdfTrailerPattern = regexp.MustCompile(`startxref\n(\d+)\n%%EOF\n?$`)

// readPDF checks that the trailer points to the cross-reference table.
func readPDF(output string) (parsedOutput, error) {
	if trailer := pdfTrailerPattern.FindStringSubmatch(output); trailer != nil {
		if offset, _ := strconv.Atoi(trailer[1]); offset < len(output) && strings.HasPrefix(output[offset:], "xref") {
			return parsedOutput{}, nil
		}
	}
	return parsedOutput{}, errors.New("truncated PDF")
}

func readPNG(output string) (parsedOutput, error) {
	_, err := png.Decode(strings.NewReader(output))
	return parsedOutput{}, err
}
