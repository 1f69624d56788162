package external_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/approachsim/approachsim/pkg/external"
)

// TestMain lets the test binary be the external player too.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "child" {
		runChild(os.Args[2], os.Args[3], os.Args[4])
		return
	}
	// Under the race detector, every child would otherwise wait a second to exit.
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	m.Run()
}

// newTestPlayer returns a player that gives this answer until round 3, and then follows
// behavior. It writes its files in directory.
func newTestPlayer(t testing.TB, behavior, answer string) (p external.Player, directory string) {
	directory = t.TempDir()
	return external.Player{Name: "mine", Command: fmt.Sprintf(`"%s" child %s %x "%s"`, os.Args[0], behavior, answer, directory)}, directory
}

func runChild(behavior, hexAnswer, directory string) {
	var answer string
	fmt.Sscanf(hexAnswer, "%x", &answer)
	save := func(name, text string) { os.WriteFile(directory+"/"+name, []byte(text), 0o666) }
	sleep := func() { time.Sleep(time.Minute) }
	if behavior == "sleep" {
		sleep()
	}
	behavior, parent := strings.CutPrefix(behavior, "parent-")
	if parent {
		grandchild := exec.Command(os.Args[0], "child", "sleep", "00", directory)
		grandchild.Stdout, grandchild.Stderr = os.Stdout, os.Stderr
		grandchild.Start()
		save("pids", strconv.Itoa(os.Getpid())+" "+strconv.Itoa(grandchild.Process.Pid))
	}
	for behavior == "deaf" {
		fmt.Println(answer)
	}
	var received strings.Builder
	lines, reply := bufio.NewScanner(os.Stdin), []byte(answer+"\n")
	for round := 0; lines.Scan(); round++ {
		if behavior == "record" {
			received.WriteString(lines.Text() + "\n")
		}
		if round == 3 {
			fmt.Fprint(os.Stderr, strings.Repeat("chatter\n", 20_000), "\x1b[1mlast\x1b[0m\x00words")
			switch behavior {
			case "exit":
				os.Exit(4)
			case "stall":
				save("stalled", "")
				sleep()
			case "rubbish":
				fmt.Println("loss: \x1b[2J0.3")
			case "endless":
				for {
					fmt.Print(strings.Repeat("1", 4096))
				}
			}
		}
		if round > 0 || behavior == "eager" {
			os.Stdout.Write(reply)
		}
	}
	fmt.Println("goodbye")
	save("heard", received.String())
	if behavior == "linger" {
		sleep()
	}
}
