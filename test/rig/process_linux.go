package rig

import "syscall"

// A group of its own keeps Ctrl-C from a process, so that the rig can stop things in order.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
