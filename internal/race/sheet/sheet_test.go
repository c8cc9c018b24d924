package sheet

import (
	"strings"
	"testing"
)

func TestUsersTextComesBackUnderARetypedHeader(t *testing.T) {
	for text, cell := range map[string]string{
		"=A1": "'=A1", "@x": "'@x", "+ve": "'+ve", "-1": "-1", "-": "-", "'tis": "'tis",
	} {
		got := ""
		err := Read(strings.NewReader("lane, Bound Of \n1,"+Text(text)), []string{"bound_of"}, func(r *Row) error {
			got = r.Text("bound_of")
			return nil
		})
		if Text(text) != cell || got != text {
			t.Errorf("%s is written as %s and read as %s: %v", text, Text(text), got, err)
		}
	}
}
