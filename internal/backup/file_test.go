package backup

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/test/rig"
)

func packed(text string) []byte {
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	rig.Must(io.WriteString(packer, text))
	rig.Check(packer.Close())
	return file.Bytes()
}

func unpacked(file []byte) string {
	return string(rig.Must(io.ReadAll(rig.Must(gzip.NewReader(bytes.NewReader(file))))))
}

func sampleFile() []byte {
	var file bytes.Buffer
	w := rig.Must(newWriter(&file, Header{Format: formatName, Version: formatVersion, ID: "sample"}))
	rig.Check(w.add(kindNamespace, []byte(`{"metadata": {"name": "web"}}`)))
	rig.Check(w.finish(durable.LeaderState{Owner: "prod", Key: "the-key"}))
	return file.Bytes()
}

func TestOpenRejectsEveryTruncationAndEveryChangeToTheContents(t *testing.T) {
	g, whole := NewWithT(t), sampleFile()
	g.Expect(Open(bytes.NewReader(whole))).To(HaveField("Counts", Counts{Namespaces: 1}))
	for i := range whole {
		g.Expect(Open(bytes.NewReader(whole[:i]))).Error().To(HaveOccurred(), "cut at %d", i)
		changed := bytes.Clone(whole)
		changed[i] ^= 0x10
		if _, err := Open(bytes.NewReader(changed)); err == nil {
			g.Expect(unpacked(changed)).To(Equal(unpacked(whole)), "changed at %d", i) // gzip ignores some bytes of its own header.
		}
	}
}

func TestOpenNamesTheCause(t *testing.T) {
	text := unpacked(sampleFile())
	lines := slices.Collect(strings.Lines(text))
	for cause, file := range map[string][]byte{
		"not a file that kubectl shortlink backup wrote": []byte("kind: ShortLink\n"),
		"upgrade the plugin":                             packed(strings.Replace(text, `"version":1`, `"version":2`, 1)),
		"its last line is missing":                       packed(lines[0] + lines[1]),
		"it has 0 objects, but was written with 1":       packed(lines[0] + lines[2]),
		"goes on after its last line":                    append(sampleFile(), sampleFile()...),
		"no object of a known kind":                      packed(strings.Replace(text, "Namespace\",", "ClusterRole\",", 1)),
		"line 3 cannot be decoded":                       packed(strings.Replace(text, `"the-key"`, `the-key`, 1)),
	} {
		NewWithT(t).Expect(Open(bytes.NewReader(file))).Error().To(MatchError(And(ContainSubstring(cause), Not(ContainSubstring("the-key")))))
	}
}

func TestAFileIsReplacedWholeAndOnlyItsOwnerMayReadIt(t *testing.T) {
	g, folder := NewWithT(t), t.TempDir()
	path := filepath.Join(folder, "links.backup")
	rig.Check(os.WriteFile(path, []byte("old"), 0o644))
	writeThen := func(result error) func(io.Writer) error {
		return func(out io.Writer) error {
			rig.Must(io.WriteString(out, "new"))
			return result
		}
	}

	g.Expect(replaceFile(path, writeThen(io.ErrUnexpectedEOF))).To(MatchError(io.ErrUnexpectedEOF))
	g.Expect(os.ReadFile(path)).To(BeEquivalentTo("old"))
	g.Expect(replaceFile(path, writeThen(nil))).To(Succeed())
	g.Expect(os.ReadFile(path)).To(BeEquivalentTo("new"))
	g.Expect(rig.Must(os.Stat(path)).Mode().Perm()).To(BeEquivalentTo(0o600))
	g.Expect(os.ReadDir(folder)).To(HaveLen(1))
	g.Expect(replaceFile(folder, writeThen(nil))).To(MatchError(ContainSubstring("not a regular file")))
}
