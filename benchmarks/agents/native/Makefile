build: logscan

logscan: logscan.cc
	g++ -std=c++20 -o $@ $<

check: checksum_test
	./checksum_test

checksum_test: checksum_test.c
	gcc -O2 -o $@ $<
