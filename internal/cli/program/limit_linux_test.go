package program_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestALimitOnAddressesIsLeftToTheRace(test *testing.T) {
	for _, kB := range []string{"6000000", "5000000"} {
		t := newTerminal(test, "cells").start(script(test.TempDir(), `ulimit -v `+kB+`; exec "$SGDTUI" --paused`))
		t.press("", "saga")
		if sent := t.sent(); strings.Contains(sent, "Starlark") {
			t.Errorf("under %s kB it began %.200q", kB, sent)
		}
		number := func(file, pattern string) int {
			text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", t.cmd.Process.Pid, file))
			t.check(err)
			n, err := strconv.Atoi(string(regexp.MustCompile(pattern + `\s+(\d+)`).FindSubmatch(text)[1]))
			t.check(err)
			return n
		}
		if taken := number("status", "VmSize:"); taken > 4<<20 {
			t.Errorf("under %s kB it has taken %d", kB, taken)
		}
		if limit := strconv.Itoa(number("limits", "Max address space") / 1024); limit != kB {
			t.Errorf("a limit of %s kB has become %s", kB, limit)
		}
	}
}
