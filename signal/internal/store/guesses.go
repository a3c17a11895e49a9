package store

import (
	"errors"
	"time"
)

// AddGuess counts a guess against a subject, for so long after those before it, unless those
// still count for longer than is allowed. Guesses take turns, whatever their cost.
func (s *Store) AddGuess(subject string, cost, allowed time.Duration) (added bool, err error) {
	err = s.writing().change(`INSERT INTO guesses VALUES ($1, {now} + $2) ON CONFLICT (subject) DO UPDATE
		SET whole_ms = CASE WHEN guesses.whole_ms > {now} THEN guesses.whole_ms + $2 ELSE excluded.whole_ms END
		WHERE guesses.whole_ms <= {now} + $3`, subject, cost.Milliseconds(), allowed.Milliseconds())
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// GuessesExceed reports whether a subject's still count for longer than a time.
func (s *Store) GuessesExceed(subject string, allowed time.Duration) (exceed bool, err error) {
	err = s.reading().row("SELECT EXISTS (SELECT 1 FROM guesses WHERE subject = $1 AND whole_ms > {now} + $2)", subject, allowed.Milliseconds()).Scan(&exceed)
	return exceed, err
}

// ForgetGuesses deletes those that count no more.
func (s *Store) ForgetGuesses() error {
	return s.writing().exec("DELETE FROM guesses WHERE whole_ms < {now}")
}
