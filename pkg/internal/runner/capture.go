package runner

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"
)

// pipeCapacity is the most that a pipe can hold on the systems we run on.
const pipeCapacity = 1 << 20

// capture copies a command's output streams to writers that never fail.
type capture struct {
	inputs  []*os.File    // the command's ends of the pipes
	outputs []*os.File    // ours
	closed  chan struct{} // once the copying is over
}

func newCapture(sinks ...io.Writer) (*capture, error) {
	c := &capture{closed: make(chan struct{})}
	var copying sync.WaitGroup
	for _, sink := range sinks {
		output, input, err := os.Pipe()
		if err != nil {
			c.closeInputs()
			return nil, err
		}
		c.inputs, c.outputs = append(c.inputs, input), append(c.outputs, output)
		copying.Go(func() {
			defer output.Close()
			if _, err := io.Copy(sink, output); errors.Is(err, os.ErrDeadlineExceeded) {
				drain(sink, output)
			}
		})
	}
	go func() {
		copying.Wait()
		close(c.closed)
	}()
	return c, nil
}

func (c *capture) closeInputs() {
	for _, input := range c.inputs {
		input.Close()
	}
}

// finish copies what has been written so far and no more, since a daemon that
// left the process group may hold the pipes open for ever.
func (c *capture) finish() {
	for _, output := range c.outputs {
		_ = output.SetReadDeadline(time.Now()) // fails once the pipe is closed, which is the aim
	}
	<-c.closed
}

// drain copies what the pipe holds now, without waiting for more.
func drain(sink io.Writer, pipe *os.File) {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) {
		for room := make([]byte, pipeCapacity); len(room) > 0; {
			n, _ := syscall.Read(int(fd), room)
			if n <= 0 {
				return
			}
			_, _ = sink.Write(room[:n])
			room = room[n:]
		}
	})
}
