//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/test/rig"
)

var _ = Describe("dist/", func() {
	It("has a plugin that runs, with the checksums that its lists give", func() {
		for line := range strings.Lines(rig.ReadFile("dist", "checksums.txt")) {
			sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
			Expect(fmt.Sprintf("%x", sha256.Sum256([]byte(rig.ReadFile("dist", name))))).To(Equal(sum), name)
			if strings.HasPrefix(name, "kubectl-shortlink") {
				Expect(rig.ReadFile("dist", "shortlink.yaml")).To(ContainSubstring("/" + name + "\n    sha256: \"" + sum))
			}
		}
		folder := GinkgoT().TempDir()
		rig.Run(exec.Command("tar", "-xzf", inDist("*_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"), "-C", folder))
		rig.Run(exec.Command(filepath.Join(folder, "kubectl-shortlink"), "check", rig.Path("config", "samples")))
	})
})
