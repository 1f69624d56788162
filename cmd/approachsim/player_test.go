package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"time"
)

// runExternalPlayer implements "player VARIABLE [ROUND exit|stall]" for the scripts. It appends
// each start message to starts.jsonl, and until ROUND replies with the environment variable's value.
func runExternalPlayer() {
	lines := bufio.NewScanner(os.Stdin)
	lines.Scan()
	startLog, _ := os.OpenFile("starts.jsonl", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	fmt.Fprintln(startLog, lines.Text())
	for round := 1; lines.Scan(); round++ {
		if len(os.Args) > 3 && os.Args[2] == strconv.Itoa(round) {
			fmt.Fprintln(os.Stderr, "\x1b[31mgiving up\x1b[0m\a")
			if os.Args[3] == "stall" {
				os.WriteFile("stalled", []byte(strconv.Itoa(os.Getpid())), 0o666)
				time.Sleep(time.Minute)
			}
			os.Exit(7)
		}
		fmt.Println(os.Getenv(os.Args[1]))
	}
}
