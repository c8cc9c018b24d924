package terminal

import (
	"image"
	"os"
	"time"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

const keyboard = "CONIN$"

// enableEscapes has the console obey escape sequences. Anything else that has no mode does so already.
func enableEscapes(tty *os.File) (undo func()) {
	console := windows.Handle(tty.Fd())
	var mode uint32
	if err := windows.GetConsoleMode(console, &mode); err != nil {
		return func() {}
	}
	_ = windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	return func() { _ = windows.SetConsoleMode(console, mode) }
}

// watch looks at the window's size now and then, since Windows has no signal for a change.
func watch(tty *os.File) (resized, continued <-chan os.Signal, end func()) {
	resizes, ended := make(chan os.Signal, 1), make(chan struct{})
	width, height, _ := term.GetSize(int(tty.Fd()))
	go func() {
		for ticks := time.Tick(time.Second / 5); ; {
			select {
			case <-ticks:
			case <-ended:
				return
			}
			if w, h, _ := term.GetSize(int(tty.Fd())); (w != width || h != height) && len(resizes) == 0 {
				width, height = w, h
				resizes <- nil
			}
		}
	}()
	return resizes, nil, func() { close(ended) }
}

// stop does nothing: Windows has no job control.
func stop(<-chan os.Signal) {}

// cellSize is zero: only the terminal knows it.
func cellSize(*os.File) image.Point { return image.Point{} }

// ownHandle is the same file: Windows gives a program only seconds after a signal in any case.
func ownHandle(tty *os.File) *os.File { return tty }

// divertErrors makes a file be the runtime's standard error. If it cannot, a crash's report is lost.
func divertErrors(to *os.File) (undo func()) {
	_ = windows.SetStdHandle(windows.STD_ERROR_HANDLE, windows.Handle(to.Fd()))
	return func() { _ = windows.SetStdHandle(windows.STD_ERROR_HANDLE, windows.Stderr) }
}
