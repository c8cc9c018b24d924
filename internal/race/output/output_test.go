//go:build unix

package output

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requireText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q, want %q: %v", path, got, want, err)
	}
}

func requireFiles(t *testing.T, count int) {
	t.Helper()
	if files, _ := os.ReadDir("."); len(files) != count {
		t.Errorf("the folder holds %v", files)
	}
}

func TestWritingGoesThroughLinksAndKeepsTheMode(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll("a/b", 0o777))
	check(t, os.Symlink("a/b", "folder"))
	check(t, os.Symlink("../target", "a/b/second"))
	check(t, os.Symlink("folder/second", "first"))
	check(t, WriteBytes("first", []byte("one")))
	check(t, os.Chmod("a/target", 0o606))
	check(t, WriteBytes("first", []byte("two")))
	requireText(t, "a/target", "two")
	if info, _ := os.Lstat("a/target"); info.Mode() != 0o606 {
		t.Errorf("the mode is now %v", info.Mode())
	}
	if _, err := os.Readlink("first"); err != nil {
		t.Error("the link was replaced")
	}
}

func TestAFileTakesItsFoldersGroup(t *testing.T) {
	t.Chdir(t.TempDir())
	groups, _ := os.Getgroups()
	for _, group := range append(groups, 4321) { // root may use any
		if group == os.Getegid() || os.Chown(".", -1, group) != nil {
			continue
		}
		check(t, os.Chmod(".", 0o770|os.ModeSetgid))
		for range 2 {
			check(t, WriteBytes("shared", nil))
			if info, _ := os.Stat("shared"); int(info.Sys().(*syscall.Stat_t).Gid) != group {
				t.Errorf("the file is not in group %d", group)
			}
		}
		return
	}
	t.Skip("this user has only one group")
}

func TestAFailureLeavesNothingBehind(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, WriteBytes("good", []byte("good")))
	half := func(w io.Writer) error { return errors.Join(Bytes([]byte("half"))(w), errors.New("no more")) }
	_, stamped := WriteStamped(".", time.Now(), []string{".a", ".b"}, func(ending string, w io.Writer) error {
		if ending == ".a" {
			return nil
		}
		return half(w)
	})
	if Write("good", half) == nil || Write("new", half) == nil || stamped == nil {
		t.Error("a failure goes unreported")
	}
	requireText(t, "good", "good")
	requireFiles(t, 1)
}

func TestUnfinishedAndStampedFilesReplaceNone(t *testing.T) {
	t.Chdir(t.TempDir())
	now := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	names := []string{"r.csv", "r.interrupted.csv", "r.interrupted-2.csv"}
	for i, want := range names {
		file, err := Create("r.csv")
		check(t, err)
		check(t, Bytes([]byte(want))(file))
		stem, err := WriteStamped(".", now, []string{".csv"}, func(string, io.Writer) error { return nil })
		check(t, err)
		if path, err := file.CommitUnfinished(); path != want || stem != fmt.Sprint("sgdtui-20300102-03040", 5+i) {
			t.Errorf("the names are %s and %s: %v", path, stem, err)
		}
	}
	for _, name := range names {
		requireText(t, name, name)
	}
	requireFiles(t, 6)
}

func TestAnOpenDescriptorIsAppendedTo(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, WriteBytes("log", []byte("old ")))
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	check(t, err)
	check(t, errors.Join(WriteBytes(fmt.Sprint("/dev/fd/", log.Fd()), []byte("new")), log.Close()))
	requireText(t, "log", "old new")
	check(t, Check(nil, Named{"--a", os.DevNull}, Named{"--b", os.DevNull}))
}

func TestFinishedWorkSurvivesAFailedRename(t *testing.T) {
	t.Chdir(t.TempDir())
	if Write("figure", func(io.Writer) error { return os.Mkdir("figure", 0o777) }) == nil {
		t.Error("a folder was replaced")
	}
	requireFiles(t, 1)
	f, err := Create("rows")
	check(t, err)
	check(t, Bytes([]byte("a long run"))(f))
	check(t, os.Mkdir("rows", 0o777))
	_, draft, _ := strings.Cut(fmt.Sprint(f.Commit()), " is in ")
	f.Discard()
	requireText(t, draft, "a long run")
}
