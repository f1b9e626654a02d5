"""GeoVR without a screen: photos in, regions and verdicts out."""
