package dataproc

import (
	"testing"

	"github.com/emulator/emulator/internal/cloud/names"
)

func TestDisksAndImages(t *testing.T) {
	const byDefault, minimum = "dataproc.group.default-disk", "dataproc.group.minimum-disk"
	sized := func(gb string) string {
		return withConfig(`"masterConfig": {"diskConfig": {"bootDiskSizeGb": ` + gb + `}}`)
	}
	create(t, cases{
		"type by family": {Rule: byDefault, Sent: withConfig(`"masterConfig": {"machineTypeUri": "n2-standard-2"}`), Want: want{
			"config.masterConfig.diskConfig": `{"bootDiskSizeGb": 1000, "bootDiskType": "pd-standard"}`,
			"config.workerConfig.diskConfig": `{"bootDiskSizeGb": 1000, "bootDiskType": "hyperdisk-balanced"}`,
		}},
		"in 2018": {Rule: byDefault, AsOf: 2018_06, Sent: withConfig(""), Want: want{"config.masterConfig.diskConfig.bootDiskSizeGb": "500"}},
		"secondaries get no more than primaries": {
			Rule: byDefault, Sent: withConfig(`"workerConfig": {"diskConfig": {"bootDiskSizeGb": 50}}, "secondaryWorkerConfig": {"numInstances": 1}`),
			Want: want{"config.secondaryWorkerConfig.diskConfig.bootDiskSizeGb": "50"},
		},
		"30 GB": {Sent: sized("30")},
		"15 GB": {
			Rule: minimum, Sent: sized("15"), Refusal: "Requested image requires minimum boot disk size of 30 GB; requested 15 GB",
		},
		"30 GB in 2021-06": {Rule: minimum, AsOf: 2021_06, Sent: sized("30"), Refusal: "of 35 GB"},
		"image of a version": {Rule: "dataproc.group.image-url", Sent: onImage("2.0.50-ubuntu18", ""), Want: want{
			"config.workerConfig.imageUri": quoted(names.ComputeURL + "projects/cloud-dataproc/global/images/dataproc-2-0-ubu18-20221026-170200-rc01"),
		}},
		"custom image": {Rule: "dataproc.group.image-url", Sent: withConfig(`"masterConfig": {"imageUri": "mine"}`), Want: want{
			"config.workerConfig.imageUri": quoted(inP + "global/images/mine"),
		}},
	})
}
