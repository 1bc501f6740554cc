package database_test

import (
	"fmt"

	"github.com/readyroom/readyroom/host/database"
)

// A program can check an address when it reads its settings. The error never quotes the password.
func ExampleCheckURL() {
	fmt.Println(database.CheckURL("mysql://game:secret@127.0.0.1:3306/game?ssl-mode=REQUIRED"))
	fmt.Println(database.CheckURL("mysql://game:secret@127.0.0.1:3306/game?ssl-mode=sometimes"))
	// Output:
	// <nil>
	// database.url: ssl-mode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY
}
