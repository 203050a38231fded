package syntax

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"
	"weak"

	"github.com/alecthomas/chroma/v3"
)

const (
	// A token that takes longer than slowTokenTime is slow. A lexer is stopped after maxSlowTokens.
	slowTokenTime, maxSlowTokens = 200 * time.Millisecond, 3
	// A lexer is also stopped after this many empty tokens in a row, since some yield them without end.
	maxEmptyTokens = 1000
	// A lexer runs ahead by at most this many batches of tokens, which is a few screens.
	batchesAhead, batchSize = 32, 64
)

var errLexerStuck = errors.New("the lexer makes too little progress")

// tokenReader gives a text's tokens as they are asked for. A lexer can only be paused inside its loop, so that runs
// on a goroutine. (Many switches of iter.Pull crash the runtime under synctest.)
type tokenReader struct {
	batches <-chan tokenBatch
	batch   tokenBatch
	stop    context.CancelFunc
}

// tokenBatch is some tokens, and any error that comes after them.
type tokenBatch struct {
	tokens []chroma.Token
	err    error
}

func readTokens(lexer chroma.Lexer, text string) *tokenReader {
	ctx, stop := context.WithCancel(context.Background())
	batches := make(chan tokenBatch, batchesAhead)
	r := &tokenReader{batches: batches, stop: stop}
	// Nothing tells a reader that its page has left the screen, so a lexer that waits is stopped with the garbage.
	reader := weak.Make(r)
	stopWithReader := sync.OnceFunc(func() {
		if r := reader.Value(); r != nil {
			runtime.AddCleanup(r, func(stop context.CancelFunc) { stop() }, stop)
		} else {
			stop()
		}
	})
	go func() {
		defer stop()
		lex(lexer, text, func(batch tokenBatch) bool {
			if len(batches) == cap(batches) {
				stopWithReader()
			}
			select {
			case batches <- batch:
			case <-ctx.Done():
			}
			return ctx.Err() == nil
		})
	}()
	return r
}

// next returns io.EOF after the last token. It must not be called after stop.
func (r *tokenReader) next() (chroma.Token, error) {
	for len(r.batch.tokens) == 0 {
		if r.batch.err != nil {
			return chroma.Token{}, r.batch.err
		}
		r.batch = <-r.batches
	}
	token := r.batch.tokens[0]
	r.batch.tokens = r.batch.tokens[1:]
	return token, nil
}

// lex sends a text's tokens until send returns false. The last batch has an error.
func lex(lexer chroma.Lexer, text string, send func(tokenBatch) bool) {
	batch := tokenBatch{err: io.EOF}
	defer func() {
		if cause := recover(); cause != nil {
			batch.err = fmt.Errorf("the lexer failed: %v", cause)
		}
		send(batch)
	}()
	tokens, err := lexer.Tokenise(nil, text)
	if err != nil {
		batch.err = err
		return
	}
	slow, empty, began := 0, 0, time.Now()
	for token := range tokens {
		if time.Since(began) > slowTokenTime {
			slow++
		}
		empty++
		if token.Value != "" {
			batch.tokens, empty = append(batch.tokens, token), 0
		}
		if slow >= maxSlowTokens || empty >= maxEmptyTokens {
			batch.err = errLexerStuck
			return
		}
		if len(batch.tokens) == batchSize {
			if !send(tokenBatch{tokens: batch.tokens}) {
				return
			}
			batch.tokens = make([]chroma.Token, 0, batchSize)
		}
		began = time.Now()
	}
}
