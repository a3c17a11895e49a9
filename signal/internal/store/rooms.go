package store

import (
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
)

// Room is a stored room.
type Room struct {
	Code string
	// Record is nil for a room that is to be deleted.
	Record *hub.Record
}

// Rooms returns every room.
func (s *Store) Rooms() ([]Room, error) {
	return list(s, "SELECT code, record FROM rooms ORDER BY code", func(r row) (Room, error) {
		room := Room{Record: &hub.Record{}}
		var record []byte
		if err := r.Scan(&room.Code, &record); err != nil {
			return room, err
		}
		if err := json.Unmarshal(record, room.Record); err != nil {
			return room, fmt.Errorf("a stored room is damaged (%w): restore a backup", err)
		}
		return room, nil
	})
}

// SaveRooms writes and deletes rooms, all or none.
func (s *Store) SaveRooms(rooms []Room) error {
	return s.transact(func(tx *sql.Tx) error {
		for _, room := range rooms {
			if err := saveRoom(tx, room); err != nil {
				return err
			}
		}
		return nil
	})
}

func saveRoom(tx *sql.Tx, room Room) error {
	if room.Record == nil {
		_, err := tx.Exec("DELETE FROM rooms WHERE code = ?", room.Code)
		return err
	}
	record, err := json.Marshal(room.Record)
	if err != nil {
		return err
	}
	_, err = tx.Exec("INSERT INTO rooms VALUES (?, ?) ON CONFLICT (code) DO UPDATE SET record = excluded.record",
		room.Code, string(record))
	return err
}
