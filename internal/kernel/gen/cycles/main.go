// Command cycles simulates the inner loop of each NEON kernel with llvm-mca, and prints a table.
// It needs an LLVM with models of the Neoverse cores, as 19 has and 14 has not:
//
//	go run -C internal/kernel/gen ./cycles -llvm /usr/lib/llvm-19/bin
//
// The simulation has every load hit the first-level cache and every branch predicted. For all of
// Apple's cores LLVM has one model, that of the A7, with half the M1's multiply-add units.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var (
	llvm  = flag.String("llvm", "", "the folder of llvm-mca and llvm-objdump, if they are not on the path")
	cores = []string{"apple-m1", "neoverse-n1", "neoverse-v1", "neoverse-v2"}
)

func main() {
	flag.Parse()
	if err := report(); err != nil {
		log.Fatal(err)
	}
}

// idealLength is enough multiply-adds to keep every unit busy.
const idealLength = 24

// ideal is a loop of nothing but independent multiply-adds, whose sums' registers fill in the format.
func ideal(format string) (l loop) {
	for i := range idealLength {
		l = append(l, fmt.Sprintf(format, i))
	}
	return l
}

func report() error {
	kernels, err := disassemble()
	if err != nil {
		return err
	}
	peaks64, err64 := ideal("fmla v%d.2d, v30.2d, v31.d[0]").cycles()
	peaks32, err32 := ideal("fmla v%d.4s, v30.4s, v31.s[0]").cycles()
	if err := errors.Join(err64, err32); err != nil {
		return err
	}
	fmt.Println("Cycles for one turn of the loop, and in a product its share of the core's peak.")
	fmt.Printf("\n| kernel | instructions | %s |\n|%s\n", strings.Join(cores, " | "),
		strings.Repeat(" --- |", 2+len(cores)))
	for _, k := range kernels {
		inner := k.busiestLoop()
		cycles, err := inner.cycles()
		if err != nil {
			return fmt.Errorf("%s: %w", k.name, err)
		}
		fmt.Printf("| %s | %d |", k.name, len(inner))
		peaks := peaks64
		if strings.HasSuffix(k.name, "32") {
			peaks = peaks32
		}
		for i, c := range cycles {
			fmt.Printf(" %.1f", c)
			if inner.count("fmla") >= idealLength && inner.count("f") == inner.count("fmla") {
				fmt.Printf(" (%.0f%%)", 100*peaks[i]/idealLength*float64(inner.count("fmla"))/c)
			}
			fmt.Print(" |")
		}
		fmt.Println()
	}
	return nil
}

// A kernel is a function as llvm-objdump lists it.
type kernel struct {
	name         string
	instructions []string
	loops        []loop // innermost ones
}

var (
	heading     = regexp.MustCompile(`^[0-9a-f]+ <(?:sgdtui/internal/kernel\.(\w+)NEON\.abi0|.*)>:$`)
	instruction = regexp.MustCompile(`^ *([0-9a-f]+):\s+(.*)$`)
	branch      = regexp.MustCompile(`^(b\.\w+)\s+0x([0-9a-f]+)`)
	totalCycles = regexp.MustCompile(`Total Cycles: +(\d+)`)
)

// disassemble builds the package's tests, which use every kernel, and finds the kernels in them.
func disassemble() ([]*kernel, error) {
	dir, err := os.MkdirTemp("", "cycles")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary := filepath.Join(dir, "tests")
	build := exec.Command("go", "test", "-C", "..", "-c", "-o", binary)
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64")
	if _, err := output(build); err != nil {
		return nil, err
	}
	listing, err := output(exec.Command(filepath.Join(*llvm, "llvm-objdump"), "-d", "--no-show-raw-insn", binary))
	var kernels []*kernel
	var present *kernel
	var places map[string]int // of the instructions since the last loop, by address
	for line := range strings.SplitSeq(listing, "\n") {
		if m := heading.FindStringSubmatch(line); m != nil {
			present, places = nil, map[string]int{}
			if m[1] != "" {
				present = &kernel{name: m[1]}
				kernels = append(kernels, present)
			}
		} else if m := instruction.FindStringSubmatch(line); m != nil && present != nil {
			present.add(m[1], m[2], places)
		}
	}
	return kernels, err
}

func (k *kernel) add(address, text string, places map[string]int) {
	places[address] = len(k.instructions)
	jump := branch.FindStringSubmatch(text)
	if jump == nil {
		k.instructions = append(k.instructions, text)
		return
	}
	k.instructions = append(k.instructions, jump[1]+" elsewhere")
	if top, back := places[jump[2]]; back {
		k.loops = append(k.loops, k.instructions[top:])
		clear(places)
	}
}

// busiestLoop is the shortest of those with the most arithmetic.
func (k *kernel) busiestLoop() loop {
	best := k.loops[0]
	for _, l := range k.loops {
		if more := l.count("f") - best.count("f"); more > 0 || more == 0 && len(l) < len(best) {
			best = l
		}
	}
	return best
}

type loop []string

// count is how many instructions start with prefix.
func (l loop) count(prefix string) (n int) {
	for _, text := range l {
		if strings.HasPrefix(text, prefix) {
			n++
		}
	}
	return n
}

// cycles returns the time of one turn on each core.
func (l loop) cycles() ([]float64, error) {
	const turns = 200
	var all []float64
	for _, core := range cores {
		simulate := exec.Command(filepath.Join(*llvm, "llvm-mca"), "-mtriple=aarch64", "-mcpu="+core,
			fmt.Sprint("-iterations=", turns))
		simulate.Stdin = strings.NewReader(strings.Join(l, "\n"))
		text, err := output(simulate)
		total := totalCycles.FindStringSubmatch(text)
		if err != nil || total == nil {
			return nil, fmt.Errorf("llvm-mca gave no cycles for %s: %w", core, err)
		}
		n, _ := strconv.Atoi(total[1])
		all = append(all, float64(n)/turns)
	}
	return all, nil
}

func output(c *exec.Cmd) (string, error) {
	c.Stderr = os.Stderr
	text, err := c.Output()
	return string(text), err
}
