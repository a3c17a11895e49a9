package proto

import (
	"crypto/sha256"
	"testing"
)

func TestStatementIsReadUpToItsLimits(t *testing.T) {
	sum := make([]byte, sha256.Size)
	for past, want := range []bool{true, false} {
		s := Statement{Stand: Finished, Sum: sum}
		signed := s.Sign(KeyOf("a token"), nil)
		signed.Ticket = make([]byte, MaxSignedBytes-len(signed.Body)-len(signed.Signature)+past)
		if read := signed.Read() != nil; read != want {
			t.Errorf("%d bytes past the limit, it is read: %t", past, read)
		}
		s.Exhibit = &Exhibit{Sum: sum, Bytes: MaxExhibitBytes + past}
		signed = s.Sign(KeyOf("a token"), nil)
		if read := signed.Read() != nil; read != want {
			t.Errorf("with an exhibit %d bytes past the limit, it is read: %t", past, read)
		}
	}
}
