package textio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewDecodingReader decodes r as UTF-8, or as the encoding of its byte order mark. Reading
// fails after limit bytes, or at the first call if r is a file larger than limit.
func NewDecodingReader(r io.Reader, limit int64) io.Reader {
	limited := &limitedReader{source: r, limit: limit}
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > limit {
			limited.byteCount = info.Size()
		}
	}
	return transform.NewReader(limited, unicode.BOMOverride(encoding.UTF8Validator))
}

// limitedReader is like io.LimitedReader, but returns an error instead of io.EOF past limit.
type limitedReader struct {
	source           io.Reader
	byteCount, limit int64
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if r.byteCount += int64(n); r.byteCount > r.limit {
		return 0, fmt.Errorf("larger than the limit of %d MiB for a file of this kind", r.limit>>20)
	}
	return n, err
}

// WrapReadError adds the file name to an error from opening or reading it.
func WrapReadError(name string, err error) error {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return fmt.Errorf("%s: not UTF-8 or UTF-16 text; if it is an archive or a workbook, extract or export it, and otherwise save it as UTF-8", name)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
