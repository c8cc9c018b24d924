package export

import (
	"errors"
	"strings"
)

// Interrupted is the error of a race that was cut short. It names the files that were kept.
func Interrupted(kept []string) error {
	if len(kept) == 0 {
		return errors.New("interrupted")
	}
	return errors.New("interrupted: what was done so far is in " + strings.Join(kept, ", "))
}
