package parallel

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestACrewDoesEachJobOnceAndPassesOnAPanic(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	var crew Crew
	done := make([]int, 5)
	for range 200 {
		crew.Hire(len(done))
		crew.Run(len(done), func(i int) { done[i] += i })
	}
	if got := fmt.Sprint(done); got != "[0 200 400 600 800]" {
		t.Errorf("the jobs add up to %s", got)
	}
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "on purpose") {
			t.Errorf("the panic is %s", cause)
		}
	}()
	crew.Run(2, func(int) { panic("on purpose") })
}

func TestACrewHiresOnlyIdleCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for busy.Load() > 0 { // the helpers of other tests
		runtime.Gosched()
	}
	var started, asked sync.WaitGroup
	started.Add(3)
	asked.Add(3)
	_ = Each(3, func(int) error {
		started.Done()
		started.Wait()
		if workers := new(Crew).Hire(8); workers != 1 {
			t.Errorf("%d workers on a core of their own", workers)
		}
		asked.Done()
		asked.Wait()
		return nil
	})
	most := 0
	for try := 0; try < 1000 && most < 3; try++ { // a helper may leave before it is counted
		most = max(most, new(Crew).Hire(8))
		for busy.Load() > 0 {
			runtime.Gosched()
		}
	}
	if most != 3 {
		t.Errorf("%d workers on 3 idle cores", most)
	}
}
