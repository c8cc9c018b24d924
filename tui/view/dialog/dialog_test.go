package dialog

import (
	"image"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

func TestABoxOpensInTheMiddleWithTheRoomAskedFor(t *testing.T) {
	theme := themes.Print()
	screen := Screen{canvas.New(colorprofile.ASCII).Reset(40, 12, theme), theme, func(canvas.Area) {}}
	if got := screen.Open(20, 4, "title").Bounds; got != image.Rect(10, 4, 30, 8) {
		t.Errorf("its inside is %v", got)
	}
}
