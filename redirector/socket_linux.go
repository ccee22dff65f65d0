package redirector

import (
	"io"
	"net"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// socket reads and writes without telling Go's scheduler, which is safe since the socket never blocks, and
// with calls that skip the kernel's file layer. Waiting, deadlines and closing are still the net package's.
// One goroutine must do all the reading and writing.
type socket struct {
	net.Conn
	raw syscall.RawConn
	// These are the call in progress. Passing them to a new closure would allocate.
	number  uintptr
	buffer  []byte
	count   int
	errno   syscall.Errno
	attempt func(fd uintptr) bool
}

func newSocket(accepted net.Conn) net.Conn {
	raw, err := accepted.(syscall.Conn).SyscallConn()
	if err != nil {
		return accepted
	}
	s := &socket{Conn: accepted, raw: raw}
	s.attempt = func(fd uintptr) bool {
		count, _, errno := unix.RawSyscall6(s.number, fd, uintptr(unsafe.Pointer(unsafe.SliceData(s.buffer))), uintptr(len(s.buffer)), unix.MSG_NOSIGNAL, 0, 0)
		s.count, s.errno = int(count), errno
		return errno != unix.EAGAIN
	}
	return s
}

func (s *socket) Read(buffer []byte) (int, error) {
	s.number, s.buffer = unix.SYS_RECVFROM, buffer
	count, err := s.outcome(s.raw.Read(s.attempt))
	if count == 0 && err == nil && len(buffer) > 0 {
		return 0, io.EOF
	}
	return count, err
}

func (s *socket) Write(data []byte) (written int, err error) {
	for count := 0; written < len(data) && err == nil; written += count {
		s.number, s.buffer = unix.SYS_SENDTO, data[written:]
		count, err = s.outcome(s.raw.Write(s.attempt))
	}
	return written, err
}

func (s *socket) outcome(waitErr error) (int, error) {
	switch {
	case waitErr != nil:
		return 0, waitErr
	case s.errno != 0:
		return 0, s.errno
	}
	return s.count, nil
}
