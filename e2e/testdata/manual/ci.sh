#!/bin/sh
exec gcloud dataproc clusters create example
