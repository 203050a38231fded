package embeddedserver

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

const (
	// requestTimeout is how long a client may take over a request's headers, and may pause in its body.
	requestTimeout = 10 * time.Second
	// timePerBodyByte is added for each byte of a body, so a client that trickles one cannot stay for ever.
	timePerBodyByte = time.Millisecond
	// idleTimeout closes a connection between requests. It is just over the minute that proxies keep theirs.
	idleTimeout = 65 * time.Second
	// stallTimeout is how long a client may accept nothing of a reply.
	stallTimeout = time.Minute
)

// limitBodyTime makes reading a request's body fail if the client stops sending it. The deadline is set at once,
// because net/http also waits for a body that the handler does not read. It clears the deadline at the body's end.
func limitBodyTime(w http.ResponseWriter, r *http.Request) io.ReadCloser {
	if r.Body == http.NoBody {
		return r.Body
	}
	body := &timedBody{ReadCloser: r.Body, control: http.NewResponseController(w)}
	body.deadline = time.Now().Add(requestTimeout)
	_ = body.control.SetReadDeadline(body.deadline)
	return body
}

type timedBody struct {
	io.ReadCloser
	control  *http.ResponseController
	deadline time.Time
}

func (b *timedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if err == nil {
		remaining := time.Until(b.deadline) + time.Duration(n)*timePerBodyByte
		b.deadline = time.Now().Add(min(remaining, requestTimeout))
		_ = b.control.SetReadDeadline(b.deadline)
	}
	return n, err
}

// stallListener accepts connections whose writes fail when the client stops reading.
type stallListener struct{ net.Listener }

func (l stallListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return stallConn{conn}, nil
}

type stallConn struct{ net.Conn }

// Write tries again every few seconds. The system wakes a writer only when much of its buffer is free,
// so a single long wait could not tell a slow client from one that has stopped.
func (c stallConn) Write(data []byte) (written int, err error) {
	for lastProgress := time.Now(); ; {
		_ = c.SetWriteDeadline(time.Now().Add(stallTimeout / 12))
		n, err := c.Conn.Write(data[written:])
		written += n
		if n > 0 {
			lastProgress = time.Now()
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) || time.Since(lastProgress) >= stallTimeout {
			return written, err
		}
	}
}

// CloseWrite lets net/http deliver a refusal before it hangs up on a client that is still sending.
func (c stallConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
