package squeeze

import "syscall"

const (
	reservation = 4 << 30
	unlimited   = ^uint64(0)
)

// Should a call fail, the worst is what would have happened without it.
func init() {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit); err != nil || limit.Cur == unlimited {
		return
	}
	saved, err := syscall.Dup(syscall.Stderr)
	if err != nil {
		return
	}
	if null, err := syscall.Open("/dev/null", syscall.O_WRONLY, 0); err == nil {
		_ = syscall.Dup3(null, syscall.Stderr, 0)
		_ = syscall.Close(null)
	}
	_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: min(limit.Cur, reservation), Max: limit.Max})
	Release = func() {
		_ = syscall.Setrlimit(syscall.RLIMIT_AS, &limit)
		_ = syscall.Dup3(saved, syscall.Stderr, 0)
		_ = syscall.Close(saved)
	}
}
