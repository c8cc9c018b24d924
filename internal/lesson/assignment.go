package lesson

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/output"
)

// LoadAssignment is [Load] for marking. It leaves the file on disk alone if it can, since that may be
// the very hand-in that hangs.
func LoadAssignment(nameOrPath string) (*Lesson, error) {
	l, err := load(nameOrPath, stubOf)
	if err != nil {
		l, err = Load(nameOrPath)
	}
	if err == nil && l.Submission == "" {
		return nil, config.Wrongf(`%s is not an assignment: it needs submission = "mine.star" at its top`, nameOrPath)
	}
	return l, err
}

// SubmissionPath is where the student's own file is, or is to be.
func (l *Lesson) SubmissionPath() string { return config.PathFrom(l.folder, l.Submission) }

// WriteStub gives the student a file to start from, unless there is one already.
func (l *Lesson) WriteStub() (written bool, err error) {
	if _, err := os.Lstat(l.SubmissionPath()); l.Stub == "" || !errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	err = output.WriteBytes(l.SubmissionPath(), []byte(l.Stub))
	return err == nil, err
}

func stubOf(l *Lesson) (string, error) { return l.Stub, nil }

// submissionOf is the student's file or, until there is one, the stub.
func submissionOf(l *Lesson) (string, error) {
	text, err := config.ReadScript(l.SubmissionPath())
	if errors.Is(err, fs.ErrNotExist) {
		return l.Stub, nil
	}
	return text, err
}

func (l *Lesson) substitute(submitted func(*Lesson) (string, error)) (s config.Substitute, err error) {
	switch {
	case l.Submission == "" && l.Stub != "":
		return s, errors.New(`a stub needs its file's name, as in submission = "mine.star"`)
	case l.Submission == "":
		return s, nil
	case !IsScript(l.Submission) || !filepath.IsLocal(l.Submission) || strings.Contains(l.Submission, ":"):
		return s, fmt.Errorf("submission cannot be %q: name a .star file in the lesson's folder", l.Submission)
	}
	s = config.Substitute{For: l.SubmissionPath(), Path: l.SubmissionPath()}
	s.Text, err = submitted(l)
	return s, err
}

// IsScript reports whether a path names a method file or a problem file.
func IsScript(path string) bool { return strings.EqualFold(filepath.Ext(path), ".star") }

// checkAssignment refuses one that every hand-in would pass.
func (l *Lesson) checkAssignment() error {
	if l.Submission != "" && !slices.ContainsFunc(l.Stages, func(s Stage) bool { return s.isMarked() }) {
		return fmt.Errorf("no stage with holds runs %s, so there is nothing to mark", oneLine(l.Submission))
	}
	return nil
}

// isMarked reports whether the stage sets conditions on an assignment's file.
func (s *Stage) isMarked() bool {
	return len(s.Holds) > 0 && slices.ContainsFunc(s.Race.Watched(), s.isSubmission)
}

// runsSubmission reports whether the lane runs an assignment's file at any time.
func (s *Stage) runsSubmission(spec config.Spec, lane config.Lane) bool {
	return slices.ContainsFunc(spec.MethodFiles, func(file config.MethodFile) bool {
		runsIt := func(during config.Stretch) bool { return during.Settings.Method().Name == file.Name }
		return s.isSubmission(file.Path) && slices.ContainsFunc(lane.Stretches(), runsIt)
	})
}

func (s *Stage) isSubmission(path string) bool { return config.SamePath(s.submission.Path, path) }
