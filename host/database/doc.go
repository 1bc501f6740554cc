// Package database connects a host to MySQL or MariaDB, for the scripts that call MySQL.query and the like.
// Without it those calls fail with database_unavailable, and the program does not link the driver.
//
// Open the pool before the host starts, and close it after the host:
//
//	h := host.New(options)
//	pool, err := database.Open(h, "mysql://game:secret@127.0.0.1:3306/game")
//	if err != nil {
//		return err
//	}
//	h.Run(ctx)
//	return pool.Close()
//
// The number of connections, the time limit and the most rows in a result come from the host's settings under
// "database". Queries run beside the loop, so a slow one holds up no player. A resource's queries start in the
// order in which it sent them: its reads run side by side, and each of its writes runs alone.
package database
