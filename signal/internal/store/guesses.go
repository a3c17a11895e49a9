package store

import "time"

// AddGuess counts a wrong guess against a subject, for so long after those before it.
func (s *Store) AddGuess(subject string, cost time.Duration) error {
	return s.writing().exec(`INSERT INTO guesses VALUES ($1, {now} + $2) ON CONFLICT (subject) DO UPDATE
		SET whole_ms = CASE WHEN guesses.whole_ms > {now} THEN guesses.whole_ms + $2 ELSE excluded.whole_ms END`, subject, cost.Milliseconds())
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
