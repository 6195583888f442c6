name: reservation-zone
runtime: python
