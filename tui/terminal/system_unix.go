//go:build unix

package terminal

import (
	"image"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

const keyboard = "/dev/tty"

// enableEscapes does nothing: every terminal here obeys escape sequences.
func enableEscapes(*os.File) (undo func()) { return func() {} }

// watch tells of changes to the window's size, and of the process going on after a stop.
func watch(*os.File) (resized, continued <-chan os.Signal, end func()) {
	resizes, continues := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(resizes, unix.SIGWINCH)
	signal.Notify(continues, unix.SIGCONT)
	return resizes, continues, func() {
		signal.Stop(resizes)
		signal.Stop(continues)
	}
}

// stop stops the job until the shell continues it. With no shell to do so, the system ignores it.
func stop(continued <-chan os.Signal) {
	_ = unix.Kill(0, unix.SIGTSTP) // a process may always signal its own group
	for range 10 {                 // one long wait would run out during the stop, and leave the signal unread
		select {
		case <-continued:
			return
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// cellSize is a cell's size in pixels, or zero if the system has not been told it.
func cellSize(tty *os.File) image.Point {
	size, err := unix.IoctlGetWinsize(int(tty.Fd()), unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Row == 0 {
		return image.Point{}
	}
	return image.Pt(int(size.Xpixel/size.Col), int(size.Ypixel/size.Row))
}

// ownHandle is the same terminal by another descriptor. A frame that is stuck on it is then not taken
// for a stuck standard output, which would end the program while it is still saving.
func ownHandle(tty *os.File) *os.File {
	fd, err := unix.FcntlInt(tty.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return tty
	}
	return os.NewFile(uintptr(fd), tty.Name())
}

// divertErrors makes a file be standard error, for the runtime too. If it cannot, a crash's report is lost.
func divertErrors(to *os.File) (undo func()) {
	saved, err := unix.FcntlInt(uintptr(unix.Stderr), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return func() {}
	}
	_ = unix.Dup2(int(to.Fd()), unix.Stderr)
	return func() {
		_ = unix.Dup2(saved, unix.Stderr)
		_ = unix.Close(saved)
	}
}
