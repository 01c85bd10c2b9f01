rigtailor_tests(rigtailor_image ${WEBP_LIBRARY})
