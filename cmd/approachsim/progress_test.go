package main

import (
	"testing"
	"time"
)

func TestFormatRate(t *testing.T) {
	for _, c := range []struct {
		playedRounds, totalRounds int64
		expected                  string
	}{
		{0, 10, "starting"},
		{100, 6100, "50 rounds/s, 2m0s left"},
		{5e7, 1e8, "25M rounds/s, 2s left"},
		{2, 1e12, "1 rounds/s, 11574074 days left"},
	} {
		if actual := formatRate(c.playedRounds, c.totalRounds, 2*time.Second); actual != c.expected {
			t.Errorf("actual %q, expected %q", actual, c.expected)
		}
	}
}
