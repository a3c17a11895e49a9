package main

import (
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// visitor is a client of the socket that plays no game.
type visitor struct {
	*signalclient.Client
	tb testing.TB
}

// visit connects to a server, or to the room in an invite.
func visit(tb testing.TB, link string) visitor {
	tb.Helper()
	c, err := signalclient.Dial(tb.Context(), signalclient.Options{Server: link})
	testenv.Check(tb, err)
	tb.Cleanup(c.Close)
	return visitor{c, tb}
}

func (v visitor) asGuest() visitor {
	v.tb.Helper()
	_, err := v.Guest(v.tb.Context(), "")
	testenv.Check(v.tb, err)
	return v
}

// join enters as a new member, or with a token as an old one.
func (v visitor) join(token ...string) *proto.Joined {
	v.tb.Helper()
	v.Send(proto.Live{Join: &proto.Join{Game: "test/1", Token: append(token, rand.Text())[0], Life: 1}})
	return v.await(func(m proto.Live) bool { return m.Joined != nil }).Joined
}

func (v visitor) await(match func(proto.Live) bool) proto.Live {
	v.tb.Helper()
	for timeout := time.After(testenv.Patience); ; {
		select {
		case m, ok := <-v.Receive():
			if !ok {
				v.tb.Fatalf("the connection ended: %v", v.Err())
			}
			if match(m) {
				return m
			}
		case <-timeout:
			v.tb.Fatal("the message never came")
		}
	}
}

func codeOf(err error) proto.Code {
	if refusal, ok := errors.AsType[*proto.Error](err); ok && refusal != nil {
		return refusal.Code
	}
	return ""
}

// fetch returns a response's status and body.
func fetch(tb testing.TB, client *http.Client, url string) (int, string) {
	tb.Helper()
	response, err := client.Get(url)
	testenv.Check(tb, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testenv.Check(tb, err)
	return response.StatusCode, string(body)
}
