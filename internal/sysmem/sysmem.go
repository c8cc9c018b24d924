// Package sysmem refuses work that would not fit in this machine's memory.
package sysmem

import (
	"fmt"
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// limit leaves a quarter of the machine or container for the data and everything else.
var limit = sync.OnceValue(func() int64 {
	total, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	if err != nil {
		return math.MaxInt64
	}
	return int64(total / 4 * 3)
})

// Check refuses a need that this machine cannot meet, before anything is allocated.
func Check(who string, bytes int64) error {
	if bytes <= limit() {
		return nil
	}
	return fmt.Errorf("%s needs %.1f GB of memory, and %.1f GB can be had: "+
		"use a narrower network, fewer rows, lanes or seeds, or a method that stores less",
		who, float64(bytes)/1e9, float64(limit())/1e9)
}
