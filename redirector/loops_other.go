//go:build !linux

package redirector

import "net"

// startLoops starts none, and has fasthttp's server take every connection.
func startLoops(socket *net.TCPListener, limiter *connLimiter, _ *handler) (lent net.Listener, stop func(), err error) {
	return directListener{socket, limiter}, func() {}, nil
}

type directListener struct {
	net.Listener
	limiter *connLimiter
}

func (l directListener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return newConn(accepted, l.limiter), nil
}
