//go:build !linux

package redirector

import "net"

func newSocket(accepted net.Conn) net.Conn { return accepted }
