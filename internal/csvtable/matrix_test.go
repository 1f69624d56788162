package csvtable

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestMatrixOptionsResolveAmbiguity(t *testing.T) {
	yes, no := new(true), new(false)
	const orders = "order,10,20,30\nlow,1,2,3\nmid,4,5,0\nhigh,2,2,2\n"
	for _, c := range []struct {
		text, key string // key appears in the error without options; "" if there is no error
		options   MatrixOptions
		expected  []float64
	}{
		{"0,1\n1,0\n", "", MatrixOptions{}, []float64{0, 1, 1, 0}},
		{"heads,1,-1\ntails,-1,1\n", "", MatrixOptions{}, []float64{1, -1, -1, 1}},
		{"0,1\n-1,-2\n-3,-1\n", "game.header", MatrixOptions{Header: yes}, []float64{-1, -2, -3, -1}},
		{"0,1\n-1,-2\n-3,-1\n", "game.header", MatrixOptions{Header: no}, []float64{0, 1, -1, -2, -3, -1}},
		{orders, "", MatrixOptions{}, []float64{1, 2, 3, 4, 5, 0, 2, 2, 2}},
		{"order,1,2,3\nlow,1,2,3\nmid,4,5,0\n", "game.header", MatrixOptions{Header: yes}, []float64{1, 2, 3, 4, 5, 0}},
		{"order,10,20,50\nlow,1,2,3\nmid,4,5,0\n", "game.header", MatrixOptions{Header: yes}, []float64{1, 2, 3, 4, 5, 0}},
		{orders, "", MatrixOptions{Header: no}, []float64{10, 20, 30, 1, 2, 3, 4, 5, 0, 2, 2, 2}},
		{"10,20\n0.5,0.1\n0.2,0.3\n", "game.header", MatrixOptions{Header: yes}, []float64{0.5, 0.1, 0.2, 0.3}},
		{",1,2\n3,4,5\n", "game.header", MatrixOptions{Header: yes}, []float64{4, 5}},
		{"n,a,b\n1,5,6\n2,7,8\n", "game.row_labels", MatrixOptions{RowLabels: yes}, []float64{5, 6, 7, 8}},
		{"n,a,b\n1,5,6\n2,7,8\n", "game.row_labels", MatrixOptions{RowLabels: no}, []float64{1, 5, 6, 2, 7, 8}},
		{"V1 V2\n1 1.5 -2\n2 0 0.25\n", "game.row_labels", MatrixOptions{RowLabels: yes}, []float64{1.5, -2, 0, 0.25}},
		{"V1\n1 5\n2 7\n", "game.row_labels", MatrixOptions{RowLabels: yes}, []float64{5, 7}},
	} {
		if _, err := parseMatrix(c.text); c.key != "" && (err == nil || !strings.Contains(err.Error(), c.key)) {
			t.Errorf("%q: error %v, expected an error that names %s", c.text, err, c.key)
		}
		if m, err := c.options.ReadMatrix(NewTable(strings.NewReader(c.text), "m.csv")); err != nil || !slices.Equal(m.Values, c.expected) {
			t.Errorf("%q: read %v with error %v, expected %v", c.text, m, err, c.expected)
		}
	}
}

func TestReadMatrixRejectsTotalsPairsAndStrayQuotes(t *testing.T) {
	for text, expected := range map[string]string{
		",L,R,Total\nU,-1,-2,-3\nD,-2,-1,-3\n":         "column of totals",
		",a,b,c,Gesamt\nU,1,2,3,6\nD,2,1,1,4\n":        "column of totals",
		",L,R\nU,\"3,3\",\"0,5\"\nD,\"5,0\",\"1,1\"\n": "decimal comma, or be a pair of payoffs",
		",L,R\nU,\"(3, 3)\",0\nD,5,1\n":                "for pairs",
		",L,R\n\"U\" x,1,2\nD,3,4\n":                   "row 2, column 1: unbalanced or misplaced quote",
	} {
		if _, err := parseMatrix(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: error %v, expected %s", text, err, expected)
		}
	}
}

func parseMatrix(text string) (*Matrix, error) {
	return MatrixOptions{}.ReadMatrix(NewTable(strings.NewReader(text), "m.csv"))
}

func TestReadMatrixAcceptsCSVDialects(t *testing.T) {
	const canonical = ",left,né\nup,1.5,-2\ndown,0,0.25\n"
	checkMatrix := func(text string, rows, columns []string) {
		t.Run(text, func(t *testing.T) {
			m, err := parseMatrix(text)
			if err != nil {
				t.Fatal(err)
			}
			if expected := (Matrix{2, 2, []float64{1.5, -2, 0, 0.25}, rows, columns}); !reflect.DeepEqual(*m, expected) {
				t.Errorf("read %+v, expected %+v", *m, expected)
			}
		})
	}
	rows, columns := []string{"up", "down"}, []string{"left", "né"}
	for _, text := range []string{
		canonical,
		"\ufeff" + strings.ReplaceAll(canonical, "\n", "\r\n") + "\r\n,,\r\n",
		encodeUTF16(t, strings.ReplaceAll(canonical, ",", "\t")),
		"sep=;\nPayoffs, in euros;;\n;;\n;left;né\nup;1,5;-2\n\ndown;0;0,25",
		"Payoffs; final\naction , left , né\n up , 3/2 , −2 ,\n down , 0 , 2.5E-01 ,\n",
		"\"left\",\"né\"\n\"up\",\"1,5\",-2\n\"down\",0,\"0,25\"\n",
		",,,\n,,left,né\n,up,1.5,-2\n,down,0,0.25\n",
	} {
		checkMatrix(text, rows, columns)
	}
	checkMatrix(",\"a;b\",c\n\"x;y\",1.5,-2\n\"z;\",0,0.25", []string{"x;y", "z;"}, []string{"a;b", "c"})
	checkMatrix("left,né\n1.5,-2\n0,0.25", nil, columns)
	checkMatrix("action,left,né\n,1.5,-2\n,0,0.25", nil, columns)
	checkMatrix("A title\nup,1.5,-2\ndown,0,0.25", rows, nil)
	checkMatrix(",1,2\nup,1.5,-2\ndown,0,0.25", rows, nil)
	for _, text := range []string{"1.5,-2\n0,0.25", "A title\n1,5;-2\n0;0,25", ",0,1\n0,1.5,-2\n1,0,0.25", ",a,a\nb,1.5,-2\nb,0,0.25"} {
		checkMatrix(text, nil, nil)
	}
}

func TestReadMatrixRejectsInvalidInput(t *testing.T) {
	for text, expected := range map[string]string{
		"":                             "m.csv: found no rows of data",
		"1,2\n3":                       "m.csv:2: row 2, column 2: expected a number, found a blank cell",
		"1,2\n3,4,5":                   "row 2, column 3: this row has 3 cells",
		"1,x\n3,4":                     `this row has both values and the text "x"`,
		"1,2\nx,4":                     "row 2, column 1: expected a finite number",
		"NaN,NaN\n3,4":                 "row 1, column 1: expected a finite number",
		"a,b\n,2\n3,4":                 "row 2, column 1: expected a number or a label",
		"1O,-2,-3\n3,4,5":              `has "1O" above numbers`,
		",2\n3,4":                      "missing number or the corner",
		"n,a,b\n1,5,6\n2,7,8":          "may number the rows",
		"a,b\n1,5,2\n3,5,4":            "label every column",
		"1.234;2\n3;4":                 `"1.234" is ambiguous`,
		"\"1,234\",2\n3,4":             `"1,234" is ambiguous`,
		"1,5;2.5\n3;4":                 "use one decimal mark",
		"1.234,5;2\n3;4":               "do not group thousands",
		",x\na,1\nb,2\nGrand Total:,3": "row of totals",
		",x\na,1\nb,2\nc,4\nGesamt,7":  "row of totals",
		",x\na,1\nb,2\nTotal,3":        "row of totals",
		"caf\xe9,1,2\nb,3,4":           "save it as UTF-8",
		"a,b\r1,2\r3,4\r":              "line ends",
		"1,2\n3,1e999":                 "outside the limits",
		"title\n\n1,2\n\n3,#N/A":       "row 5, column 2",
	} {
		if _, err := parseMatrix(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: error %v, expected %s", text, err, expected)
		}
	}
}

func FuzzReadMatrix(f *testing.F) {
	for _, seed := range []string{
		"title\n;a;b\nx;1,5;2\n", ",1,2\n1,\"3\",4\n2,5,6", "action\nup\n2\n", "\tup\tdown\r\n",
		"id,a,b,y\n1,0,1,yes\n2,1,1,no\n", "a,y\n0.5,1\n0.25,0\n", "1\n0\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := parseMatrix(text); err == nil && (len(m.Values) == 0 || len(m.Values) != m.RowCount*m.ColumnCount) {
			t.Errorf("%d numbers for %d×%d", len(m.Values), m.RowCount, m.ColumnCount)
		}
	})
}

func encodeUTF16(t *testing.T, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}
