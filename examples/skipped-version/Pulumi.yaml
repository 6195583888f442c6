name: skipped-version
runtime: python
