package config

// Database is the MySQL or MariaDB server of the resources.
type Database struct{}

func defaultDatabase() Database { return Database{} }
