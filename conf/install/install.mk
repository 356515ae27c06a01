# The Makefile's targets for running away from the checkout. docs/operator/install.md describes them.
.PHONY: install deb packages-deb

install: build/drover
	@PREFIX='$(PREFIX)' DESTDIR='$(DESTDIR)' conf/install/copy-files

deb: build/drover | packages-deb
	@conf/install/build-deb

packages-deb: packages
	@conf/dev/install-packages deb
