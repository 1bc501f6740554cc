package ticket_test

import (
	"crypto/rand"
	"fmt"
	"log"
	"time"

	"github.com/readyroom/readyroom/host/ticket"
)

func Example() {
	key := ticket.Key(rand.Text() + rand.Text())
	now := time.Now()
	signed, err := key.Sign("steam:76561198000000001", "Ada", now.Add(time.Hour))
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println(key.Verify(signed, now))
	_, _, err = key.Verify(signed, now.Add(2*time.Hour))
	fmt.Println(err)
	// Output:
	// steam:76561198000000001 Ada <nil>
	// ticket_expired: get a new ticket
}

// A ticket stays good after a newer key has been added.
func ExampleRing() {
	var keys ticket.Ring
	keys.Add(ticket.Key(rand.Text() + rand.Text()))
	signed, err := keys.Sign("ada", "Ada", time.Now().Add(time.Hour))
	if err != nil {
		log.Fatal(err)
	}

	keys.Add(ticket.Key(rand.Text() + rand.Text()))
	fmt.Println(keys.Verify(signed, time.Now()))
	// Output: ada Ada <nil>
}
