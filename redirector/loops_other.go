//go:build !linux

package redirector

import "net"

// startLoops starts none, and has fasthttp's server take every connection.
func startLoops(socket *net.TCPListener, all *roster, _ *handler) (lent net.Listener, stop func(), err error) {
	return directListener{socket, all}, func() {}, nil
}

type directListener struct {
	net.Listener
	all *roster
}

func (l directListener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return newConn(accepted, l.all), nil
}
