name: tag-not-propagated
runtime: python
