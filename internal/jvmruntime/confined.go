package jvmruntime

import "runtime"

// Confined returns the options that a JVM needs to run tests in the jail, given the environment that it will have.
func Confined(getenv func(name string) string) []string {
	options := []string{"-XX:-UsePerfData"} // it would be written to /tmp
	if home := getenv("HOME"); home != "" && runtime.GOOS != "windows" {
		options = append(options, "-Duser.home="+home) // Java does not ask HOME
	}
	if runtime.GOOS == "darwin" {
		options = append(options, "-Djava.net.preferIPv4Stack=true") // Seatbelt does not take ::ffff:127.0.0.1 for localhost
	}
	return options
}
