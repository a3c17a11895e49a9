package rollback

import "slices"

// Mark is what a confirmed frame has brought that must be acted on once, and only if it is certain.
type Mark struct {
	// Frame counts the frames up to its end.
	Frame     Frame
	Announced []Event
	Books     *Books
}

// marks has those that a ballot or a repair could still undo.
type marks struct {
	pending []Mark
	books   *Books
}

func (ms *marks) note(f Frame, w *World) {
	if w.announced != nil || w.Books != ms.books {
		ms.pending, ms.books = append(ms.pending, Mark{f, w.announced, w.Books}), w.Books
	}
}

// undo forgets those after a frame.
func (ms *marks) undo(after Frame) {
	ms.pending, ms.books = slices.DeleteFunc(ms.pending, func(m Mark) bool { return m.Frame > after }), nil
}

// TakeMarks passes on those of the first so many frames, oldest first. The frames that all
// peers have agreed on are certain, and so are the rest once they have agreed on the result.
func (s *Session) TakeMarks(certain Frame, take func(Mark)) {
	for len(s.marks.pending) > 0 && s.marks.pending[0].Frame <= certain {
		mark := s.marks.pending[0]
		s.marks.pending = s.marks.pending[1:]
		if mark.Books != nil && s.outbox != nil {
			s.outbox.settle(mark.Books)
		}
		take(mark)
	}
}
