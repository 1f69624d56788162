package nfg

import (
	"strings"
	"testing"
	"testing/iotest"
)

func TestReadGameRejectsOversizedGameBeforePayoffs(t *testing.T) {
	body := strings.NewReader(`NFG 1 R "" { "" "" "" } { 4000000000 4000000000 4000000000 }` + strings.Repeat(" 0", 1<<20))
	_, err := ReadGame(iotest.HalfReader(body), "g.nfg")
	if err == nil || !strings.Contains(err.Error(), "6.4e+28 joint actions; the limit is") || body.Len() < 1<<20 {
		t.Errorf("error %v with %d bytes unread; expected a size error and at least 1 MiB unread", err, body.Len())
	}
}
